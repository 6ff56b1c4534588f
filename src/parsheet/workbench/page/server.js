// Talks to `parsheet serve`.

const NO_SERVER = "The workbench's server does not answer. Start `parsheet serve` again; your edits are kept.";

async function ask(path, method, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error(NO_SERVER);
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

export const readFile = async (game) => (await ask(`/api/file?${new URLSearchParams({ game })}`, "GET")).json();

export const writeFile = async (file) => (await ask("/api/file", "PUT", file)).json();

/** Run a task, and pass each message to `heard`. A failure is a message too. Aborting `signal` ends the work. */
export async function work(task, request, heard, signal) {
  try {
    const response = await ask(`/api/work/${task}`, "POST", request, signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const lines = (rest + read.value).split("\n");
      rest = lines.pop();
      for (const line of lines) if (!signal?.aborted) heard(JSON.parse(line));
    }
  } catch (error) {
    if (!signal?.aborted)
      heard({ error: { cause: error instanceof TypeError ? NO_SERVER : error.message, limit: true, lost: true } });
  }
}

/** All of a task's messages as one. */
export async function answer(task, request, signal) {
  const all = {};
  await work(task, request, (message) => Object.assign(all, message), signal);
  return all;
}
