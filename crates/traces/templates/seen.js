// The repeats that the user has looked at, kept in the browser for each trace.

/** @type {(action: () => void) => void} Browsers may be set to refuse storage. */
function stored(action) {
  try {
    action();
  } catch {
    byId("unsaved").hidden = false;
  }
}

const seen = (() => {
  // FNV-1a of the tests and their messages. Times are left out, so that marks outlive a rerun of the same suite.
  let hash = 0x811c9dc5;
  const identity = JSON.stringify([trace.texts, trace.sequences.map(({ name, to }) => [name, to]), trace.id]);
  for (let index = 0; index < identity.length; index++) hash = Math.imul(hash ^ identity.charCodeAt(index), 0x01000193);
  const key = `suitelab-repeats-${hash >>> 0}-${identity.length}`;

  /** @type {(repeat: Repeat) => string} Unlike its number, this is the same in each mode and for each minimum length. */
  const nameOf = (repeat) => `${repeat.first}+${repeat.length}`;
  /** @type {Set<string>} */
  let marks = new Set();

  const load = () => stored(() => (marks = new Set(JSON.parse(localStorage.getItem(key)))));
  load();
  // Another tab on the same trace must not overwrite this one's marks.
  addEventListener("storage", () => {
    load();
    list.update();
  });

  return {
    /** @type {(repeat: Repeat) => boolean} */
    has: (repeat) => marks.has(nameOf(repeat)),
    /** @type {(chosen: Repeat[], isSeen: boolean) => void} */
    set(chosen, isSeen) {
      for (const repeat of chosen) marks[isSeen ? "add" : "delete"](nameOf(repeat));
      stored(() => localStorage.setItem(key, JSON.stringify([...marks])));
    },
  };
})();
