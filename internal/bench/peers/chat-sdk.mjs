// Vercel's Chat SDK in socket mode, streaming by edits. It needs bench -redis.
import { createSlackAdapter } from "@chat-adapter/slack";
import { createRedisState } from "@chat-adapter/state-redis";
import { Chat } from "chat";
import { answer } from "./model.mjs";

if (!process.env.REDIS_URL) throw new Error("run bench with -redis");

const chat = new Chat({
  userName: "weft",
  logger: "warn",
  state: createRedisState({ url: process.env.REDIS_URL }),
  adapters: {
    slack: createSlackAdapter({
      mode: "socket",
      nativeStreaming: false,
      apiUrl: process.env.SLACK_API_URL,
      botToken: process.env.SLACK_BOT_TOKEN,
      appToken: process.env.SLACK_APP_TOKEN,
    }),
  },
});

chat.onNewMention((thread, message) => thread.post(answer(message.text)));

await chat.initialize();
