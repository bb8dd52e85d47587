// Switching language loads the page anew. This carries what its forms hold across, in the tab's own storage.
const NEVER_KEPT = ["password", "file", "hidden", "submit", "button", "reset"];
const STORE = `typed ${location.pathname}`;

// `shown` is the version that staff began from. A newer one would let old values overrule a change unseen.
function fields() {
  const named = [...document.querySelectorAll("form :is(input, select, textarea)[name]")];
  return named.filter((field) => !NEVER_KEPT.includes(field.type) || field.name === "shown");
}

const isTickable = (field) => ["checkbox", "radio"].includes(field.type);
const keyOf = (field) => [field.form.getAttribute("action"), field.name, isTickable(field) && field.value].join();

function read(field) {
  if (isTickable(field)) return field.checked;
  if (!field.options) return field.value;
  // The admin's box of chosen items selects them only as its form is sent.
  const chosen = field.closest(".selector-chosen") ? field.options : field.selectedOptions;
  return [...chosen].map((option) => [option.value, option.text]);
}

function write(field, kept) {
  if (isTickable(field)) field.checked = kept;
  else if (!field.options) field.value = kept;
  else {
    const chosen = new Map(kept);
    for (const option of field.options) option.selected = chosen.delete(option.value);
    // The admin's search boxes come with no options but the saved ones.
    for (const [value, text] of chosen) field.add(new Option(text, value, false, true));
  }
}

document.querySelector("button.language").form.addEventListener("submit", () => {
  sessionStorage.setItem(STORE, JSON.stringify(fields().map((field) => [keyOf(field), read(field)])));
});

const typed = new Map(JSON.parse(sessionStorage.getItem(STORE)));
sessionStorage.removeItem(STORE);
for (const field of fields()) {
  const kept = typed.get(keyOf(field));
  if (kept === undefined || String(kept) === String(read(field))) continue;
  write(field, kept);
  addEventListener("load", () => field.dispatchEvent(new Event("change", { bubbles: true })));
}
