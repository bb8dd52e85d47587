// Refreshes the door page in place. Reloading it with the server away would leave the browser's error page for good.
const EVERY_MS = 20_000;

async function refresh() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(EVERY_MS / 2) });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".door");
    if (!fresh) throw new Error(`No door page: ${response.status}`);
    document.querySelector(".door").replaceWith(fresh);
  } catch {
    document.querySelector(".stale").hidden = false;
  }
}

setInterval(refresh, EVERY_MS);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
