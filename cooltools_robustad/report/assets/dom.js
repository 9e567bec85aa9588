// Finding and making elements.

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

/** @type {(selector: string) => any[]} */
export const allOf = (selector) => [...document.querySelectorAll(selector)];

export function addElement(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}
