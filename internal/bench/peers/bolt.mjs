// Bolt for JS: post the first words, then edit at most once a second. The
// simulator has no native streaming, which Bolt's chatStream would need.
import { App } from "@slack/bolt";
import { answer } from "./model.mjs";

const app = new App({
  token: process.env.SLACK_BOT_TOKEN,
  appToken: process.env.SLACK_APP_TOKEN,
  socketMode: true,
  clientOptions: { slackApiUrl: process.env.SLACK_API_URL },
});

app.event("app_mention", async ({ event, client }) => {
  const { channel } = event;
  let text = "", shown = "", shownAt = 0, ts;
  async function show() {
    shown = text;
    if (ts) await client.chat.update({ channel, ts, markdown_text: text });
    else ({ ts } = await client.chat.postMessage({ channel, thread_ts: event.thread_ts ?? event.ts, markdown_text: text }));
    shownAt = Date.now();
  }
  for await (const words of answer(event.text)) {
    text += words;
    if (Date.now() - shownAt >= 1000) await show();
  }
  if (shown !== text) await show();
});

await app.start();
