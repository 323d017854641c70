// element makes an element. Text among its children stays text.
export function element(tag, attributes = {}, ...children) {
  const e = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) e.setAttribute(name, value);
  }
  e.append(...children.filter(Boolean));
  return e;
}

// debounced returns a function that calls action once it has been left alone for so many milliseconds.
export function debounced(delay, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
}
