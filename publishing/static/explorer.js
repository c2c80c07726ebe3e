// Explorers, and what they share with figures: naming the cell of a matrix, and enlarging.
(() => {
  "use strict";

  function bytes(base64) {
    const letters = atob(base64);
    const numbers = new Uint8Array(letters.length);
    for (let at = 0; at < letters.length; at++) numbers[at] = letters.charCodeAt(at);
    return numbers;
  }

  // All the frames of one sample come in one file, so that no move has to wait for the network.
  const downloads = new Map();
  function download(explorer, sample) {
    const src = `${explorer.dataset.frames}-${sample}.js`;
    if (!downloads.has(src)) {
      const script = document.createElement("script");
      downloads.set(src, new Promise((resolve, reject) => {
        script.onload = () => resolve(script.packed);
        script.onerror = () => { downloads.delete(src); reject(); };
        document.head.append(Object.assign(script, { src }));
      }).finally(() => script.remove()));
    }
    return downloads.get(src);
  }

  function unpack(packed) {
    const stream = new Blob([bytes(packed)]).stream();
    return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
  }

  // While the reader reads, fetch each explorer's first sample, the nearest first.
  async function downloadAhead(explorers) {
    const distance = (explorer) => Math.abs(explorer.getBoundingClientRect().top);
    while (explorers.length) {
      explorers.sort((a, b) => distance(a) - distance(b));
      await download(explorers.shift(), 0).catch(() => {}); // a move will try again
    }
  }

  function startExplorer(root) {
    const controls = [...root.querySelectorAll("input, select")];
    const texts = controls.map((c) => (c.options ? [...c.options] : JSON.parse(c.dataset.texts)));
    const [picture, secondPanel, sentence, resample, play, played] = [
      "img", ".mx-second-panel", ".mx-sentence", ".mx-resample", ".mx-play", "[data-interval]",
    ].map((selector) => root.querySelector(selector));
    const arrived = []; // the samples, in their order
    let allParts = [];
    let sample = 0;
    let request, timer, waiting;

    // The last control changes fastest.
    const frame = () => arrived[sample]?.[controls.reduce((n, c, k) => n * texts[k].length + +c.value, 0)];

    async function loadSamples() {
      while (arrived.length < root.dataset.samples) {
        const { frames, parts } = await unpack(await download(root, arrived.length));
        arrived.push(frames);
        allParts = allParts.concat(parts);
        if (waiting) move();
      }
      root.classList.add("mx-ready");
    }

    function load() {
      request ??= loadSamples().catch(() => {
        request = null;
        if (!waiting) return;
        pause();
        show("", "The pictures could not be loaded. Move a control to try again.");
      });
    }

    function showValues() {
      controls.forEach((control, k) => {
        if (control.type !== "range") return;
        control.nextElementSibling.textContent = texts[k][control.value];
        control.setAttribute("aria-valuetext", texts[k][control.value]);
      });
      if (resample) resample.nextElementSibling.textContent = `${sample + 1} of ${root.dataset.samples}`;
    }

    function show(svg, words) {
      root.classList.toggle("mx-missing", !svg); // an old picture must not pass for the new one
      picture.alt = sentence.textContent = words;
      if (!svg) return;
      picture.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
      if (secondPanel) secondPanel.style.backgroundImage = `url("${picture.src}")`;
    }

    function move() {
      showValues();
      waiting = !frame();
      if (waiting) {
        show("", "The pictures are loading…");
        return load();
      }
      const [parts, words] = frame();
      show(parts.map((number) => allParts[number]).join(""), words);
    }

    function pause() {
      timer = clearInterval(timer);
      if (play) play.textContent = "Play";
      sentence.removeAttribute("aria-live");
    }

    function step() {
      if (!root.checkVisibility()) return pause(); // its slide has been left
      if (waiting) return;
      played.stepUp();
      if (played.value === played.max) pause();
      move();
    }

    play?.addEventListener("click", () => {
      if (timer) return pause();
      if (played.value === played.max) played.value = 0;
      play.textContent = "Pause";
      sentence.setAttribute("aria-live", "off"); // a screen reader could not keep up
      timer = setInterval(step, played.dataset.interval);
      move();
    });
    resample?.addEventListener("click", () => {
      sample = (sample + 1) % root.dataset.samples;
      move();
    });
    root.addEventListener("input", ({ target }) => {
      if (target === played) pause();
      move();
    });
    root.addEventListener("focusin", load);
    afterLoading(() => {
      const near = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && load(), { rootMargin: "200% 0px" });
      near.observe(root);
    });
    root.querySelectorAll(":disabled").forEach((control) => { control.disabled = false; });
    showValues();

    // On a phone the two halves of the picture are stacked.
    const matrices = () => frame()?.[2].map((number) => JSON.parse(allParts[number])) ?? [];
    nameCells(picture, matrices, (x) => (secondPanel?.checkVisibility() ? x / 2 : x));
    if (secondPanel) nameCells(secondPanel, matrices, (x) => (1 + x) / 2);
    else offerToEnlarge(picture, root.dataset.smallestText);
  }

  function afterLoading(action) {
    if (document.readyState === "complete") action();
    else addEventListener("load", action);
  }

  const tip = Object.assign(document.createElement("div"), { className: "mx-tip mathjax_ignore", hidden: true });
  document.body.append(tip);
  for (const event of ["scroll", "keydown", "input"]) addEventListener(event, () => { tip.hidden = true; }, true);

  function cellAt({ box: [left, top, right, bottom], rows, columns, values }, x, y) {
    const i = Math.floor(((y - top) / (bottom - top)) * rows.length);
    const j = Math.floor(((x - left) / (right - left)) * columns.length);
    if (!(i in rows && j in columns)) return "";
    const value = new DataView(bytes(values).buffer).getFloat32(4 * (i * columns.length + j), true);
    const digits = Number.isNaN(value) ? "no value" : String(+value.toPrecision(7)).replace("-", "−");
    return `row: ${rows[i]}\ncolumn: ${columns[j]}\n${digits}`;
  }

  // `across` turns a fraction of the element's width into a fraction of the figure's.
  function nameCells(element, matrices, across = (x) => x) {
    function point({ clientX, clientY }) {
      const { left, top, width, height } = element.getBoundingClientRect();
      const [x, y] = [across((clientX - left) / width), (clientY - top) / height];
      tip.textContent = matrices().map((matrix) => cellAt(matrix, x, y)).find(Boolean) ?? "";
      tip.hidden = !tip.textContent;
      const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
      tip.style.left = `${Math.max(4, Math.min(clientX + 12, room))}px`;
      tip.style.top = `${Math.max(4, clientY - tip.offsetHeight - 12)}px`;
    }
    element.addEventListener("pointermove", point);
    element.addEventListener("pointerdown", point);
    element.addEventListener("pointerleave", ({ pointerType }) => { tip.hidden ||= pointerType !== "touch"; });
  }

  // Where its text would be too small to read, a picture gets a button, and can scroll sideways.
  function offerToEnlarge(image, smallestText) {
    if (image.closest(".reveal")) return;
    const [box, button] = ["div", "button"].map((name) => document.createElement(name));
    const whole = image.closest("a") ?? image;
    box.className = "mx-zoom";
    box.style.setProperty("--mx-large", `${Math.ceil(12 / smallestText)}px`);
    Object.assign(button, { type: "button", className: "mx-enlarge", textContent: "Enlarge", hidden: true });
    whole.replaceWith(box, button);
    box.append(whole);
    button.addEventListener("click", () => {
      const large = box.classList.toggle("mx-large");
      button.textContent = large ? "Fit to the page" : "Enlarge";
      box.tabIndex = large ? 0 : -1;
    });
    new ResizeObserver(() => {
      button.hidden = !box.classList.contains("mx-large") && box.clientWidth * smallestText >= 10;
    }).observe(box);
  }

  const explorers = document.querySelectorAll(".mx-explorer");
  explorers.forEach(startExplorer);
  afterLoading(() => downloadAhead([...explorers]));
  document.querySelectorAll("img.mx-figure").forEach((image) => {
    const matrices = JSON.parse(image.dataset.matrices ?? "[]");
    if (matrices.length) {
      nameCells(image, () => matrices);
      image.closest("a")?.removeAttribute("href"); // a tap must name a cell, not open the file
    }
    offerToEnlarge(image, image.dataset.smallestText);
  });
})();
