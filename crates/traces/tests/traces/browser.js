// Uses the pages of browser.rs through their controls alone, one visit after another, and leaves a verdict as the page.
{
  const find = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const texts = (selector) => all(selector).map((node) => node.innerText.replace(/\s+/g, " ").trim());
  const click = (selector) => find(selector).click();
  const rows = (table) => all(`${table} tbody tr`).map((row) => [...row.cells].map((cell) => cell.innerText.replace(/\s+/g, " ").trim()).join("|"));
  const listed = () => texts("#repeats td:nth-child(2)").map(Number);

  function check(actual, expected) {
    const [a, b] = [actual, expected].map((value) => JSON.stringify(value));
    if (a !== b) throw new Error(`${a} is not ${b}`);
  }
  const says = (selector, text) => check(texts(selector), [text]);
  function enter(selector, value) {
    find(selector).value = value;
    for (const type of ["input", "change"]) find(selector).dispatchEvent(new Event(type, { bubbles: true }));
  }
  function filtered(fields, expected) {
    for (const [id, value] of Object.entries(fields)) enter(`#${id}`, value);
    check([fields, listed()], [fields, expected]);
    click("#clear");
  }

  function table() {
    says("#summary", "5 repeats listed, from 6 tests with 40 messages (19 distinct), which take 40.650 s. Choose one to see where it sits.");
    says("#status", "5 of 5 repeats, in 4 groups.");
    check(rows("#repeats"), [
      "|1|17.000|open → login → menu → search ▸ 1 near-duplicate|4|3|3|5.667|1.155|12|body",
      "|3|11.250|poll → wait this unit, 5 times|8|2|1|9.000|0.000|10|body",
      "|4|2.000|quit → close|2|2|2|1.000|0.000|4|teardown",
      "|5|0.400|ping → pong 1 whole test|2|2|2|0.200|0.000|4|body",
    ]);
    find("#fold-1").focus();
    click("#fold-1");
    check([listed(), document.activeElement.id], [[1, 2, 3, 4, 5], "fold-1"]);
    click("#fold-1");
    filtered({ include: "cart" }, [2]);
    click("#grouped");
  }

  function filters() {
    filtered({ "length-min": 4, "length-max": 5 }, [1, 2]);
    filtered({ "count-min": 3 }, [1]);
    filtered({ "count-max": 2 }, [2, 3, 4, 5]);
    filtered({ "mean-min": 5.667, "mean-max": 7 }, [1, 2]);
    filtered({ "cost-min": 2, "cost-max": 14 }, [2, 3, 4]);
    filtered({ phase: "teardown" }, [4]);
    filtered({ include: " LOG\n" }, [1, 2]);
    filtered({ include: "login\ncart" }, [2]);
    filtered({ include: "pay" }, []);
    filtered({ exclude: "cart\nping" }, [1, 3, 4]);
    filtered({ test: "Admin" }, [1]);
    check(listed(), [1, 2, 3, 4, 5]);
  }

  function sorting() {
    const orders = {
      messages: [1, 2, 5, 3, 4], length: [3, 2, 1, 4, 5], count: [1, 2, 3, 4, 5], tests: [1, 2, 4, 5, 3], mean: [3, 2, 1, 4, 5],
      covered: [1, 2, 3, 4, 5], phase: [1, 2, 3, 5, 4], number: [1, 2, 3, 4, 5], cost: [1, 2, 3, 4, 5],
    };
    click("#sort-deviation");
    check(listed().slice(0, 2), [2, 1]);
    for (const [name, order] of Object.entries(orders)) {
      click(`#sort-${name}`);
      check([name, listed()], [name, order]);
    }
    click("#sort-cost");
    check(listed(), [5, 4, 3, 2, 1]);
    says("[aria-sort=ascending]", "Cost (s)");
    click("#sort-cost");
  }

  function details() {
    click("#choose-3");
    check(document.activeElement.innerText, "Repeat 3");
    says("#unit", "This unit, 5 times");
    check(rows("#messages"), ["1|poll|0.250", "2|wait|2.000"]);
    check(rows("#occurrences"), ["||poller the unit 5 times|2–11 of 12|1.000|11.250|body|"]);
    click("#back");
    check(document.activeElement.id, "choose-3");
    click("#choose-5");
    says("#whole", "It is the whole of smoke.");
    click("#choose-1");
    check(texts("#whole"), []);
    says("#facts", "4 messages, 3 occurrences in 3 tests. It costs 17.000 s, 41.8% of the trace's time. "
      + "One occurrence takes 5.667 s on average (SD 1.155 s).");
    check(rows("#messages")[1], "2|login|2.667");
    check(rows("#occurrences"), [
      "||buy|1–4 of 8|0.000|5.000|body|Start > Open Shop",
      "||browse|1–4 of 8|0.000|7.000|body|Start > Open Shop",
      "||admin|2–5 of 6|1.000|5.000|body|",
    ]);
  }

  function comparing() {
    check(texts("mark"), ["ann", "bob"]);
    says("#differences", "Payloads differ in 1 of the repeat's 4 messages.");
    click("#only-differences");
    check(rows("#comparison"), ["≠ 2|login user=ann role=guest 2.000 s|login user=bob role=guest 4.000 s", "≠ +2|pay 1.000 s|look 1.000 s"]);
    click("#only-differences");
    click("#occurrences tr:nth-child(3) [name=B]");
    says("#name-b", "B: admin, from message 2");
    check(rows("#comparison").slice(0, 2), ["−2||(start of the test)", "≠ −1|(start of the test)|sudo 1.000 s"]);
    check(rows("#comparison").slice(6, 8), ["≠ +1|cart 1.000 s|users 1.000 s", "≠ +2|pay 1.000 s|(end of the test)"]);
    enter("#context", 0);
    check(texts("#comparison td.n"), ["1", "≠ 2", "3", "4"]);
  }

  function plotting() {
    const canvas = find("#plot");
    /** The positions at which stretches of a colour begin on a row of pixels; the axes take 52 and 8 at the sides. */
    function starts(row, colour, messages) {
      const { data } = canvas.getContext("2d").getImageData(0, row, canvas.width, 1);
      const has = (x) => colour.every((value, channel) => data[4 * x + channel] === value) && data[4 * x + 3] === 255;
      return [...Array(canvas.width).keys()].filter((x) => has(x) && !has(x - 1)).map((x) => Math.round(((x - 52) / (canvas.width - 60)) * messages));
    }
    check(starts(22, [0xe6, 0x9f, 0], 40), [0, 8, 17]);
    check(starts(27, [0x88, 0x88, 0x88], 40), [8, 16, 22, 34, 36]);
    click("#zoom-in");
    says("#view", "Messages 11 to 30 of 40.");
    check(starts(22, [0xe6, 0x9f, 0], 20), [0, 7]);
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    says("#view", "Messages 16 to 35 of 40.");
    const at = (share) => ({ clientX: canvas.getBoundingClientRect().left + 52 + share * (canvas.width - 60), buttons: 1, bubbles: true });
    canvas.dispatchEvent(new PointerEvent("pointerdown", at(0.125)));
    says("#pointed", "admin, message 2: open");
    canvas.dispatchEvent(new PointerEvent("pointermove", at(0.95)));
    canvas.dispatchEvent(new PointerEvent("pointerup", at(0.95)));
    says("#view", "Messages 1 to 20 of 40.");
    canvas.dispatchEvent(new WheelEvent("wheel", { ...at(-0.01), deltaY: -100, ctrlKey: true }));
    says("#view", "Messages 1 to 10 of 40.");
    click("#zoom-all");
    says("#view", "Messages 1 to 40 of 40.");
  }

  function marking() {
    click("#grouped");
    says("#seen-next", "Mark as seen, with 1 near-duplicate, and show the next");
    click("#seen-next");
    says("#chosen", "Repeat 3");
    click("#seen-4");
    check([listed(), document.activeElement.id], [[3, 5], "seen-5"]);
  }

  function marksAreKept() {
    says("#status", "2 of 5 repeats; 3 seen and hidden.");
    says("#chosen", "Repeat 3");
    click("#hide-seen");
    click("#sort-seen");
    check(listed(), [1, 4, 3, 5]);
    window.confirm = () => true;
    click("#forget");
    check(all("#repeats :checked").length, 0);
  }

  function textStaysText() {
    const tag = "<" + "/script><img src=x onerror=document.title=1>";
    check([document.title, all("img").length, find("h1").textContent], [tag, 0, tag]);
    check(all("#messages .message").map((node) => node.textContent), [tag, "<!" + "--<" + "script>", "{{ title }} {% if %} ${x}", '&lt; " \\ \u2028 😀']);
    check(rows("#comparison")[1].split("|")[1], `${tag} ${tag} ${tag}`);
    // It lies where the shop's first repeat does, which is marked as seen.
    says("#status", "1 of 1 repeat.");
    check(texts("#repeats th"), ["Seen", "No.", "Messages", "Length", "Count", "Tests", "Covered", "Phase"]);
  }

  function paging() {
    says("#status", "5,000 of 5,000 repeats.");
    check(listed().length, 15);
    click("#repeats-pager button:last-child");
    check(listed()[0], 16);
    enter("#repeats-pager input", 999);
    check(listed(), [4996, 4997, 4998, 4999, 5000]);
    enter("#include", "r4000.");
    check(listed(), [1000]);
    click("#choose-1000");
    click("#zoom-b");
    says("#view", "Messages 62,984 to 63,023 of 70,000.");
  }

  function leaveWithAView() {
    enter("#length-min", 6);
    enter("#include", "of r1");
    click("#sort-number");
    click("#sort-number");
    click("#repeats-pager button:last-child");
    const entries = history.length;
    click("#choose-4896");
    click("#choose-4895");
    check(history.length - entries <= 1 && history.state, { isVisit: true });
  }

  function viewIsKept() {
    check([find("#length-min").value, find("#include").value, listed()[0]], ["6", "of r1", 4896]);
    says("#status", "1,111 of 5,000 repeats.");
    says("#chosen", "Repeat 4895");
  }

  const VISITS = [
    ["shop", table, filters, sorting, details, comparing, plotting, marking],
    ["markup", textStaysText],
    ["shop", marksAreKept],
    ["large", paging, leaveWithAView],
    ["none", () => check([texts("#list"), texts("#view")], [[], ["Messages 1 to 1 of 1."]])],
    ["large", viewIsKept],
    ["empty", () => check(texts("#summary")[0].startsWith("0 repeats listed, from 0 tests"), true)],
  ];
  const visit = Number(location.search.slice(1));
  const conclude = (verdict) => document.documentElement.replaceChildren(Object.assign(document.createElement("body"), { textContent: verdict }));
  try {
    check(errors, []);
    for (const step of VISITS[visit].slice(1)) step();
    check(errors, []);
    // Leaving before the page has loaded makes Chromium wait for the next.
    if (visit + 1 < VISITS.length) location.replace(`${VISITS[visit + 1][0]}.html?${visit + 1}`);
    else conclude("all visits passed");
  } catch (error) {
    conclude(`${error.stack} ${errors}`);
  }
}
