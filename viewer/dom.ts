// Names and values come from the data, so they enter the page only as text.

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function find(selector: string): HTMLElement {
  return document.querySelector(selector) as HTMLElement;
}
