import OpenAI from "openai";

const openai = new OpenAI();

// answer streams one completion, with no history and no tools.
export async function* answer(question) {
  const stream = await openai.chat.completions.create({
    model: process.env.OPENAI_MODEL,
    messages: [{ role: "user", content: question }],
    stream: true,
  });
  for await (const chunk of stream) {
    const text = chunk.choices[0]?.delta?.content;
    if (text) yield text;
  }
}
