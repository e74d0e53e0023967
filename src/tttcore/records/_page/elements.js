"use strict";
// Making elements. Text from a game only ever becomes a text node.

const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function button(className, onclick, ...children) {
  return Object.assign(make("button", className, ...children), { onclick });
}

function fill(id, children) {
  byId(id).replaceChildren(...children.filter(Boolean));
}

function draw(parent, tag, className, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries({ class: className, ...attributes })) {
    element.setAttribute(name, value);
  }
  if (tag === "text") element.setAttribute("dy", "0.36em"); // centred on y
  element.textContent = text;
  return parent.appendChild(element);
}

// Scrolls the box alone: scrollIntoView would pull the board out of sight on a phone.
function markCurrent(box, index) {
  [...box.children].forEach((child, at) => (child.ariaCurrent = at === index ? "true" : null));
  const child = box.children[index];
  if (!child) return;
  if (box.contains(document.activeElement)) child.focus({ preventScroll: true });
  const lowest = child.offsetTop + child.offsetHeight - box.clientHeight;
  box.scrollTop = Math.min(child.offsetTop, Math.max(box.scrollTop, lowest));
}
