// What is wrong with the slide on screen, once it has stopped changing.
async () => {
  const shown = ".jp-Deck .jp-deck-mod-visible";
  const all = (selector) =>
    [...document.querySelectorAll(`${shown} :is(${selector})`)].filter(
      (element) => !element.closest("mjx-assistive-mml"),
    );
  const cellBoxes = () =>
    [...document.querySelectorAll(shown)].map((cell) => cell.getBoundingClientRect());

  await document.fonts.ready;
  await Promise.all(all("img").map((image) => image.decode()));
  // JupyterLab lays out, typesets and scrolls over several frames, and signals no end to it.
  for (let still = 0, before; still < 8; ) {
    await new Promise(requestAnimationFrame);
    const now = JSON.stringify([cellBoxes(), document.fonts.status]);
    still = now === before ? still + 1 : 0;
    before = now;
  }

  const faults = [];
  const stage = document.querySelector(".jp-Deck .jp-WindowedPanel-outer").getBoundingClientRect();
  const [top, bottom] = [cellBoxes().at(0).top, cellBoxes().at(-1).bottom];
  const hidden =
    Math.max(0, Math.max(stage.top, 0) - top) +
    Math.max(0, bottom - Math.min(stage.bottom, innerHeight));
  if (hidden > 1) {
    faults.push(`${Math.round(hidden)} px of its ${Math.round(bottom - top)} px height are cut off`);
  }

  const start = (element) =>
    `"${element.textContent.normalize("NFKC").trim().replace(/\s+/g, " ").slice(0, 50)}"`;
  const excess = (box) =>
    Math.max(box.scrollWidth - box.clientWidth, box.getBoundingClientRect().right - stage.right);
  const [widest] = all(
    ".cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output, pre, mjx-container, " +
      ".widget-box, .widget-label, .widget-readout",
  ).sort((a, b) => excess(b) - excess(a));
  if (widest && excess(widest) > 2) {
    faults.push(`${Math.round(excess(widest))} px are cut off sideways in ${start(widest)}`);
  }

  // MathJax sets an unknown macro in red rather than reporting it.
  for (const error of all('mjx-merror, mjx-mtext[style*="color: red"]')) {
    faults.push(`MathJax error in ${start(error.closest("mjx-container"))}`);
  }
  for (const text of all(".jp-RenderedMarkdown, .jp-RenderedLatex")) {
    const prose = text.cloneNode(true);
    prose.querySelectorAll("code, mjx-container").forEach((element) => element.remove());
    if (/\$|\\[a-z]{2}/.test(prose.textContent)) faults.push(`raw TeX in ${start(prose)}`);
  }
  return faults;
}
