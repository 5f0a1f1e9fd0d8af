// The table of repeats.

/** @type {(repeat: Repeat) => string} How often a run's unit comes in a row. */
function timesOf({ loops, period }) {
  const times = loops.map(([, length]) => Math.floor(length / period));
  const [fewest, most] = [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  return (fewest < most ? `${integer(fewest)} to ` : "") + counted(most, "time");
}

const list = (() => {
  /** @typedef {{repeat: Repeat, group: Repeat[], standsFor: Repeat[]}} Row A closed group's row stands for it all. */

  const PREVIEW = 4;
  /** @type {(repeat: Repeat) => string} Its first messages; the last too, as many repeats begin alike. */
  function preview({ first, length, period }) {
    const shown = period ?? length;
    const short = (position) => textAt(position).replace(/^(.{40}).{2,}$/su, "$1…");
    if (shown <= PREVIEW) return range(first, first + shown).map(short).join(" → ");
    return [...range(first, first + 2).map(short), "…", short(first + shown - 1)].join(" → ");
  }

  const numeric = (name, label, format, className = "n") => (
    { name, label, className, descending: true, key: (repeat) => repeat[name], show: (row) => [format(row.repeat[name])] }
  );
  const COLUMNS = [
    { name: "seen", label: "Seen", className: "", descending: true, key: seen.has, show: seenBox },
    { ...numeric("number", "No.", String), descending: false },
    numeric("cost", "Cost (s)", seconds, "n timed"),
    {
      name: "messages", label: "Messages", className: "long", descending: false, show: description,
      key: ({ first, length }) => trace.id.slice(first, first + Math.min(length, PREVIEW)).map((id) => searchableTexts[id]).join("\n"),
    },
    numeric("length", "Length", integer),
    numeric("count", "Count", integer),
    numeric("tests", "Tests", integer),
    numeric("mean", "Mean (s)", seconds, "n timed"),
    numeric("deviation", "SD (s)", seconds, "n timed"),
    numeric("covered", "Covered", integer),
    {
      name: "phase", label: "Phase", className: "", descending: false,
      key: ({ phases }) => phases.map((phase) => PHASES.indexOf(phase)).join(""),
      show: ({ repeat }) => repeat.phases.map((phase) => element("div", {}, phaseName(phase))),
    },
  ];

  let column = COLUMNS.find(({ name }) => name === (timed ? "cost" : "covered"));
  let descending = true;
  /** @type {Row[]} */
  let rows = [];
  /** @type {?Repeat} */
  let chosen = null;
  /** @type {Set<number>} */
  const opened = new Set();
  const pager = new Pager("repeats-pager", 15, draw);

  /** @type {(row: Row) => Node[]} */
  function seenBox(row) {
    const { repeat, standsFor } = row;
    const title = `Seen: repeat ${repeat.number}${standsFor.length > 1 ? " and its near-duplicates" : ""}`;
    const onchange = (event) => {
      const index = rows.indexOf(row);
      seen.set(standsFor, event.target.checked);
      update();
      // The row may be gone; the keyboard goes on from the one in its place.
      byId(`seen-${rows[Math.min(index, rows.length - 1)]?.repeat.number}`)?.focus({ preventScroll: true });
    };
    const checked = standsFor.every(seen.has);
    const indeterminate = !checked && standsFor.some(seen.has);
    return [element("input", { type: "checkbox", id: `seen-${repeat.number}`, title, checked, indeterminate, onchange })];
  }

  /** @type {(row: Row) => Node[]} */
  function description({ repeat, group }) {
    const onclick = () => visit(repeat);
    const parts = [element("button", { className: "choose", id: `choose-${repeat.number}`, onclick }, element("span", {}, preview(repeat)))];
    const tag = (text) => parts.push(element("span", { className: "tag" }, text));
    if (repeat.period) tag(`this unit, ${timesOf(repeat)}`);
    const wholeTests = repeat.whole.filter((index) => trace.sequences[index].test).length;
    if (wholeTests) tag(counted(wholeTests, "whole test"));
    if (group.length > 1 && group[0] === repeat) {
      const open = opened.has(repeat.group);
      const toggle = () => {
        opened[open ? "delete" : "add"](repeat.group);
        update();
      };
      const label = `${open ? "▾" : "▸"} ${counted(group.length - 1, "near-duplicate")}`;
      parts.push(element("button", { className: "fold", id: `fold-${repeat.number}`, ariaExpanded: String(open), onclick: toggle }, label));
    }
    return parts;
  }

  function draw() {
    fillTable("repeats", pager.slice(rows).map((row) => {
      const className = `${row.group[0] === row.repeat ? "" : "member"} ${row.standsFor.every(seen.has) ? "seen" : ""}`;
      const cells = COLUMNS.map(({ className, show }) => cell(className, ...show(row)));
      cells.forEach((each, index) => (each.dataset.label = COLUMNS[index].label));
      return element("tr", { className, ariaCurrent: String(row.repeat === chosen) }, ...cells);
    }));
    const others = (rows.find((row) => row.standsFor.includes(chosen))?.standsFor.length ?? 1) - 1;
    byId("seen-next").textContent = `Mark as seen${others ? `, with ${counted(others, "near-duplicate")},` : ""} and show the next`;
    for (const each of COLUMNS) {
      byId(`sort-${each.name}`).parentNode.ariaSort = each !== column ? null : descending ? "descending" : "ascending";
    }
    savedView.save({ column: column.name, descending, page: pager.page, chosen: chosen?.number });
  }

  function update() {
    const filters = conditions();
    const matching = repeats.filter((repeat) => filters.every((holds) => holds(repeat)));
    const shown = sorted(byId("hide-seen").checked ? matching.filter((repeat) => !seen.has(repeat)) : matching, column.key, descending);
    const groups = byId("grouped").checked ? grouped(shown) : shown.map((repeat) => [repeat]);
    rows = groups.flatMap((group) => opened.has(group[0].group)
      ? group.map((repeat) => ({ repeat, group, standsFor: [repeat] }))
      : [{ repeat: group[0], group, standsFor: group }]);
    const hidden = matching.length - shown.length;
    byId("status").textContent = `${integer(shown.length)} of ${counted(repeats.length, "repeat")}`
      + (groups.length < shown.length ? `, in ${counted(groups.length, "group")}` : "")
      + (hidden ? `; ${integer(hidden)} seen and hidden` : "")
      + (matching.length ? "." : ". None passes the filters.");
    byId("clear").disabled = filters.length === 0;
    byId("forget").disabled = !repeats.some(seen.has);
    draw();
  }

  /** @type {(repeat: Repeat) => void} */
  function choose(repeat) {
    chosen = repeat;
    draw();
    detail.show(repeat);
  }

  /** @type {(repeat: Repeat) => void} */
  function visit(repeat) {
    // So that the browser's Back leads to the list, and not off the page.
    if (!history.state?.isVisit) history.pushState({ isVisit: true }, "");
    choose(repeat);
    byId("chosen").focus({ preventScroll: true });
    byId("chosen").scrollIntoView();
  }

  function back() {
    const index = rows.findIndex((row) => row.standsFor.includes(chosen));
    if (index >= 0) pager.page = Math.floor(index / pager.size);
    draw();
    byId("list").scrollIntoView();
    byId(index >= 0 ? `choose-${rows[index].repeat.number}` : "hide-seen").focus();
  }

  function markAndGoOn() {
    const index = rows.findIndex((row) => row.standsFor.includes(chosen));
    const following = [...rows.slice(index + 1), ...rows.slice(0, index + 1)];
    seen.set(rows[index]?.standsFor ?? [chosen], true);
    update();
    const next = following.find((row) => !row.standsFor.every(seen.has));
    if (next) choose(next.repeat);
    else back();
  }

  function restart() {
    pager.page = 0;
    update();
  }

  byId("repeats").tHead.rows[0].append(...COLUMNS.map((each) => {
    const onclick = () => {
      descending = each === column ? !descending : each.descending;
      column = each;
      restart();
    };
    return element("th", { className: each.className }, element("button", { id: `sort-${each.name}`, onclick }, each.label));
  }));
  for (const id of ["filters", "grouped", "hide-seen"]) byId(id).oninput = restart;
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => {
    byId("filters").reset();
    restart();
  };
  byId("forget").onclick = () => {
    if (!confirm("Unmark all repeats that you have marked as seen?")) return;
    seen.set(repeats, false);
    update();
  };
  byId("back").onclick = back;
  addEventListener("popstate", () => history.state?.isVisit || back());
  byId("seen-next").onclick = markAndGoOn;

  return {
    update,
    start() {
      const place = savedView.restore();
      column = COLUMNS.find(({ name }) => name === place.column) ?? column;
      [descending, pager.page] = [place.descending ?? descending, place.page ?? 0];
      // On a phone the filters start folded, which must not hide one that is in force.
      if (conditions().length) byId("filter-box").open = true;
      update();
      choose(repeats.find(({ number }) => number === place.chosen) ?? rows[0]?.repeat ?? repeats[0]);
    },
  };
})();
