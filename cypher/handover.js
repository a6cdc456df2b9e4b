// Runs before Neo4j Browser, which keeps its favourites, style and settings in local storage.
// `handed` is put in front of this file by `llmkg browser`.
{
  const read = (key) => JSON.parse(localStorage.getItem(`neo4j.${key}`));
  const write = (key, value) => localStorage.setItem(`neo4j.${key}`, JSON.stringify(value));
  const usersOwn = (key) => (read(key) ?? []).filter((item) => !item.id?.startsWith("llmkg"));

  write("folders", [...usersOwn("folders"), { id: "llmkg", name: "llmkg" }]);
  write("documents", [...usersOwn("documents"), ...handed.favourites]);
  write("grass", { ...read("grass"), ...handed.style });
  // With autoComplete, Browser adds every edge between the nodes shown, which turns a tree into a tangle.
  write("settings", { ...read("settings"), initCmd: handed.picture, autoComplete: false });
  history.replaceState(null, "", "./"); // a reload then keeps the user's changes

  // The server sets the example parameters on connecting, and that frame would push the picture off the screen.
  const watcher = new MutationObserver(() => {
    const frames = [...document.querySelectorAll('[data-testid="frame"]')];
    const close = frames.find((frame) => frame.textContent.includes(":params {"))?.querySelector('[title="Close"]');
    if (close) {
      watcher.disconnect();
      close.click();
    }
  });
  watcher.observe(document, { childList: true, subtree: true });
}
