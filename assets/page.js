// What the page does by itself: plays a biography, links sentences with cells, picks a trace's step, and copies.
(() => {
  const PACE = 900; // milliseconds a sentence
  const player = { run: null, step: 0, timer: null };
  const numbers = (element) => element.dataset.sentences.split(" ").filter(Boolean).map(Number);

  // Gradio patches the view in place and drops what we set, so this runs after every change. It changes only what differs.
  function paint() {
    const bio = document.querySelector(".bio");
    if (!bio) return;
    if (bio.dataset.run !== player.run) {
      player.run = bio.dataset.run;
      return play();
    }
    for (const element of bio.querySelectorAll("[data-sentences]")) {
      const own = numbers(element);
      const lit = player.timer && own.includes(player.step);
      const phase = lit ? "now" : own.length && Math.max(...own) <= player.step ? "past" : "coming";
      if (element.dataset.phase !== phase) element.dataset.phase = phase;
    }
    const slider = bio.querySelector("input");
    if (Number(slider.value) !== player.step) slider.value = player.step;
  }

  function pause() {
    clearInterval(player.timer);
    player.timer = null;
  }

  function play() {
    pause();
    player.step = 1;
    player.timer = setInterval(() => {
      const bio = document.querySelector(".bio");
      if (bio && player.step < Number(bio.dataset.total)) player.step += 1;
      else if (!bio || bio.dataset.done === "true") pause();
      paint();
    }, PACE);
    paint();
  }

  function link(event) {
    const source = event.target.closest?.(".bio [data-sentences]");
    const own = source ? numbers(source) : [];
    for (const element of document.querySelectorAll(".bio [data-sentences]")) {
      element.classList.toggle("linked", numbers(element).some((number) => own.includes(number)));
    }
  }

  function pick(trace, step) {
    for (const token of trace.querySelectorAll(".token")) {
      const picked = token.dataset.step === step;
      token.setAttribute("aria-pressed", picked);
      token.tabIndex = picked ? 0 : -1;
      if (picked) token.focus({ preventScroll: true });
    }
    for (const detail of trace.querySelectorAll("[data-detail]")) detail.hidden = detail.dataset.detail !== step;
  }

  function showMethod(name) {
    const methods = document.getElementById("methods");
    methods.querySelector("button:not(.open)")?.click();
    setTimeout(() => [...methods.querySelectorAll("h2")].find((h) => h.textContent.toLowerCase().startsWith(name))?.scrollIntoView(), 300);
  }

  document.addEventListener("mouseover", link);
  document.addEventListener("focusin", link);
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(".player input")) return;
    pause();
    player.step = Number(target.value);
    paint();
  });
  document.addEventListener("click", (event) => {
    // On a phone the result is below the inputs, out of sight.
    const result = innerWidth < 660 && event.target.closest(".buttons .primary")?.closest(".column").nextElementSibling;
    if (result) result.scrollIntoView({ behavior: "smooth" });
    const target = event.target.closest("[data-step], [data-replay], [data-copy], [data-method]");
    if (!target) return;
    const { step, replay, copy, method } = target.dataset;
    if (step) pick(target.closest(".trace"), step);
    if (replay !== undefined) play();
    if (copy) navigator.clipboard.writeText(copy).then(() => (target.textContent = "Copied"));
    if (method) event.preventDefault(), showMethod(method);
  });
  document.addEventListener("keydown", (event) => {
    const next = { ArrowRight: "nextElementSibling", ArrowLeft: "previousElementSibling" }[event.key];
    const token = next && event.target.matches(".token") && event.target[next];
    if (token) pick(token.closest(".trace"), token.dataset.step);
  });
  new MutationObserver(paint).observe(document.documentElement, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-run", "data-phase", "data-sentences"],
  });
})();
