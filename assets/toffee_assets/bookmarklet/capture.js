// Saves the open ChatGPT, Claude or Gemini conversation as a file for Toffee.
// It reads only from the site that is open, changes nothing there, and saves no sign-in token.
void (async () => {
  const LONGEST_WAIT_SECONDS = 10;
  const tokens = []; // taken out of the file, wherever the site repeats them
  const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]+)`)?.[1];

  class Problem extends Error {}
  class Busy extends Problem {}
  const changed = () => new Problem("the site's data is not as Toffee expects, so the site has probably changed");
  const reason = (error) => (error instanceof Problem ? error : changed()).message;

  async function ask(path, options = {}, mayWait = true) {
    const reply = await fetch(path, { ...options, mode: "same-origin", signal: AbortSignal.timeout(60000) }).catch(() => {
      throw new Problem("the site did not answer");
    });
    if (reply.ok) return reply;
    if (reply.status === 429) {
      const seconds = Number(reply.headers.get("Retry-After") ?? NaN);
      if (!(mayWait && seconds <= LONGEST_WAIT_SECONDS)) throw new Busy("the site asks you to wait and try again");
      await new Promise((done) => setTimeout(done, seconds * 1000));
      return ask(path, options, false);
    }
    const cause = reply.status >= 500 ? "had a fault" : reply.status === 401 || reply.status === 403
      ? "refused, so you may have to sign in again" : "does not know this request, so it has probably changed";
    throw new Problem(`the site ${cause} (HTTP ${reply.status})`);
  }
  const askJson = async (path, options) => (await ask(path, options)).json();

  // Reads from the newest page to the oldest. If an older one fails, the newer ones are still saved.
  async function allPages(read) {
    const pages = [], asked = new Set();
    try {
      for (let cursor = null; cursor || !pages.length; ) {
        if (asked.has(cursor)) throw changed();
        asked.add(cursor);
        const [page, next] = await read(cursor);
        pages.push(page);
        cursor = next;
        say(`Reading the conversation, part ${pages.length + 1}…`);
      }
    } catch (error) {
      if (!pages.length) throw error;
      return { pages, problem: reason(error) };
    }
    return { pages };
  }

  async function chatgpt(id) {
    const { accessToken } = await askJson("/api/auth/session");
    if (!accessToken) throw new Problem("you are not signed in");
    tokens.push(accessToken);
    const headers = { Authorization: `Bearer ${accessToken}` };
    if (cookie("_account")) {
      const known = await askJson("/backend-api/accounts/check/v4-2023-04-27", { headers }).catch(() => null);
      const workspace = known?.accounts?.[cookie("_account")]?.account?.account_id;
      if (workspace) headers["ChatGPT-Account-Id"] = workspace;
    }
    try {
      const tree = await askJson(`/backend-api/conversation/${id}`, { headers });
      const nodes = Object.values(tree.mapping);
      const isWhole = nodes.every((node) => !node.parent || tree.mapping[node.parent]);
      if (nodes.length && isWhole && !tree.page_info?.has_previous_page) return { pages: [tree] };
    } catch (error) {
      if (error instanceof Busy) throw error; // anything else may only mean that the chat is too long for one reply
    }
    return allPages(async (cursor) => {
      const route = cursor ? `${id}/messages?before=${encodeURIComponent(cursor)}&` : `${id}?`;
      const page = await askJson(`/backend-api/conversations/${route}include_has_versions=true&num_turns=20`, { headers });
      const { has_previous_page: hasMore, start_cursor: next } = page.page_info;
      if (!Array.isArray(page.messages) || typeof hasMore !== "boolean" || (hasMore && !next)) throw changed();
      return [page, hasMore && next];
    });
  }

  async function claude(id) {
    const from = async (organisation) => {
      const query = "tree=true&rendering_mode=messages&render_all_tools=true";
      const chat = await askJson(`/api/organizations/${organisation}/chat_conversations/${id}?${query}`);
      if (!Array.isArray(chat.chat_messages)) throw changed();
      return { pages: [chat] };
    };
    const usual = cookie("lastActiveOrg");
    let failure;
    const failed = (error) => {
      if (error instanceof Busy) throw error;
      failure ??= error;
    };
    let found = usual && (await from(usual).catch(failed));
    for (const { uuid } of found ? [] : ((await askJson("/api/organizations").catch(failed)) ?? [])) {
      if (uuid !== usual) found ||= await from(uuid).catch(failed);
    }
    if (!found) throw failure;
    return found;
  }

  async function gemini(id) {
    const { SNlM0e: at = "", cfb2h: build = "", FdrFJe: session = "" } = window.WIZ_global_data ?? {};
    tokens.push(at);
    const account = location.pathname.match(/^\/u\/\d+/)?.[0] ?? "";
    const query = new URLSearchParams({ rpcids: "hNvQHb", rt: "c", bl: build, "f.sid": session });
    return allPages(async (cursor) => {
      const request = JSON.stringify([`c_${id}`, 100, cursor, 1, [1], [4], null, 1]);
      const body = new URLSearchParams({ "f.req": JSON.stringify([[["hNvQHb", request, null, "generic"]]]), at });
      const options = { method: "POST", headers: { "X-Same-Domain": "1" }, body };
      const text = await (await ask(`${account}/_/BardChatUi/data/batchexecute?${query}`, options)).text();
      const rows = text.split("\n").filter((line) => line.startsWith("[")).flatMap((line) => JSON.parse(line));
      const row = rows.find(([kind]) => kind === "wrb.fr");
      if (!row[2]) throw new Problem("the site refused; it may be busy, or have changed");
      const page = JSON.parse(row[2]);
      const turns = page[0] ?? [];
      if (!cursor && !turns.some((turn) => typeof turn[2][0][0] === "string")) throw changed();
      return [page, page[1]];
    });
  }

  // What the page shows, without its scripts and forms' values, which hold tokens, and without its list of chats.
  function visiblePage() {
    const copy = document.implementation.createHTMLDocument(document.title); // a document that loads nothing
    copy.body.replaceWith(copy.importNode(document.body, true));
    const unwanted = "script, style, link, meta, noscript, template, iframe, input, nav, [role=navigation], #toffee-note";
    for (const element of copy.querySelectorAll(unwanted)) element.remove();
    for (const element of copy.querySelectorAll("[src], [srcset]")) {
      for (const name of ["src", "srcset"]) element.removeAttribute(name); // signed addresses
    }
    return copy.documentElement.outerHTML;
  }

  function download(capture) {
    const text = tokens.filter(Boolean).reduce((rest, token) => rest.replaceAll(token, ""), JSON.stringify(capture));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = `toffee-${capture.site}-${new Date().toISOString().slice(0, 19).replace(/[T:]/g, "-")}.json`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  // Built without markup or a style sheet, which the sites' security policies forbid.
  function say(words, state = "working") {
    document.getElementById("toffee-note")?.remove();
    const note = document.createElement("div");
    Object.assign(note, { id: "toffee-note", role: "status", textContent: `Toffee: ${words}`, title: "Click to close" });
    note.dataset.state = state;
    note.style.cssText = `position: fixed; top: 16px; left: 50%; translate: -50%; z-index: 2147483647; max-width: 30em;
      padding: 12px 16px; border-radius: 8px; font: 15px/1.4 system-ui, sans-serif; color: #ebe1d5; cursor: pointer;
      background: #25201b; border: 2px solid ${state === "warning" ? "#ea8576" : "#e3a857"}`;
    note.addEventListener("click", () => note.remove());
    document.body.append(note);
    if (state === "saved") setTimeout(() => note.remove(), 8000);
  }

  const [site, read, address] = {
    "chatgpt.com": ["chatgpt", chatgpt, /\/c\/([\w-]+)/],
    "claude.ai": ["claude", claude, /\/chat\/([\w-]+)/],
    "gemini.google.com": ["gemini", gemini, /\/(?:app|gem\/[\w-]+)\/(?:c_)?(\w+)/],
  }[location.hostname] ?? [];
  if (!site) return say("Open a conversation in ChatGPT, Claude or Gemini, and click this bookmark there.", "warning");
  if (document.getElementById("toffee-note")?.dataset.state === "working") return; // a second click

  say("Reading the conversation…");
  const capture = { toffee_capture: 1, site, id: location.pathname.match(address)?.[1], title: document.title };
  try {
    if (!capture.id) throw new Problem("a temporary, shared or new chat has no data to ask for");
    Object.assign(capture, await read(capture.id));
  } catch (error) {
    Object.assign(capture, { html: visiblePage(), problem: reason(error) });
  }
  download(capture);
  if (capture.html) say(`Saved only what this page shows, which may lack turns: ${capture.problem}.`, "warning");
  else if (capture.problem) say(`Saved the conversation without its beginning: ${capture.problem}.`, "warning");
  else say("Saved. The Toffee app opens it if it is running; or run “toffee pack --downloaded”.", "saved");
})();
