window.MathJax = {
  tex: { inlineMath: [["$", "$"], ["\\(", "\\)"]] },
  // MathJax's own letters stop at ASCII and Greek; the page's font has the rest.
  svg: { fontCache: "global", mtextInheritFont: true },
  // The menu's choices load further files.
  options: { enableMenu: false },
};
