// The filters, order, page and chosen repeat, kept for as long as the tab is open.

const savedView = (() => {
  /** @typedef {{column: string, descending: boolean, page: number, chosen: ?number}} Place */

  const key = `suitelab-view-${location.pathname}`;
  const controls = [...document.querySelectorAll("#filters :is(input, select, textarea), #grouped, #hide-seen")];
  /** @type {(control: any) => string} */
  const property = (control) => (control.type === "checkbox" ? "checked" : "value");

  return {
    /** @type {(place: Place) => void} */
    save(place) {
      const values = Object.fromEntries(controls.map((control) => [control.id, control[property(control)]]));
      stored(() => sessionStorage.setItem(key, JSON.stringify({ values, place })));
    },
    /** @type {() => Partial<Place>} Fills in the controls, and gives the rest. */
    restore() {
      let saved = null;
      stored(() => (saved = JSON.parse(sessionStorage.getItem(key))));
      for (const control of controls) control[property(control)] = saved?.values[control.id] ?? control[property(control)];
      return saved?.place ?? {};
    },
  };
})();
