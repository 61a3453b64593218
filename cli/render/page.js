// What reports do in a browser: sorting, opening and closing a tree's rows, and forms that send themselves.
'use strict';

(() => {
  const INDENT_PIXELS = 14; // as in html.c
  const MOST_INDENTS = 60;

  function button(className, text, action) {
    const made = Object.assign(document.createElement('button'), { type: 'button', className, textContent: text });
    made.addEventListener('click', action);
    return made;
  }

  function sortBy(table, heading) {
    const isNumber = heading.classList.contains('number');
    const descends = heading.ariaSort ? heading.ariaSort === 'ascending' : isNumber;
    const cellOf = (row) => row.cells[heading.cellIndex];
    const numberOf = (row) => Number(cellOf(row).dataset.value ?? -Number.MAX_VALUE);
    const compare = isNumber ? (a, b) => numberOf(a) - numberOf(b)
      : (a, b) => cellOf(a).textContent.localeCompare(cellOf(b).textContent, 'en', { numeric: true });
    const body = table.tBodies[0];
    for (const row of [...body.rows].sort((a, b) => (descends ? compare(b, a) : compare(a, b)))) body.append(row);
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = descends ? 'descending' : 'ascending';
  }

  const depthOf = (row) => Number(row?.dataset.depth ?? -1);

  function descendantsOf(row) {
    const found = [];
    for (let next = row.nextElementSibling; depthOf(next) > depthOf(row); next = next.nextElementSibling) found.push(next);
    return found;
  }

  function setOpen(row, isOpen) {
    row.querySelector('.toggle').ariaExpanded = isOpen;
    let closedAt = isOpen ? Infinity : depthOf(row);
    for (const below of descendantsOf(row)) {
      below.hidden = depthOf(below) > closedAt;
      if (!below.hidden) closedAt = below.querySelector('.toggle').ariaExpanded === 'false' ? depthOf(below) : Infinity;
    }
  }

  // Adds the children that the page lacks. If they cannot be had, their own page says why.
  async function fetchChildren(row) {
    const url = row.dataset.more;
    delete row.dataset.more;
    const response = await fetch(url).catch(() => null);
    if (!response?.ok) return location.assign(url);
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    const shown = descendantsOf(row);
    const known = new Set(shown.map((each) => each.dataset.id));
    const children = [...page.querySelectorAll('.tree tr[data-depth="1"]')].filter((each) => !known.has(each.dataset.id));
    for (const child of children) {
      child.dataset.depth = depthOf(row) + 1;
      child.querySelector('.indent').setAttribute('width', Math.min(depthOf(child), MOST_INDENTS) * INDENT_PIXELS);
    }
    (shown.at(-1) ?? row).after(...children);
    children.forEach(addToggle);
    row.querySelector('.rest')?.remove();
    return setOpen(row, true);
  }

  function addToggle(row) {
    const hasChildren = () => depthOf(row.nextElementSibling) > depthOf(row);
    const toggle = button('toggle', '', () => {
      if (hasChildren()) setOpen(row, toggle.ariaExpanded === 'false');
      else if (row.dataset.more) fetchChildren(row);
    });
    Object.assign(toggle, { ariaLabel: 'Children', ariaExpanded: hasChildren(), disabled: !hasChildren() && !row.dataset.more });
    row.querySelector('.indent').after(toggle);
    if (hasChildren() && row.dataset.more) {
      toggle.parentNode.append(Object.assign(button('rest', '•••', () => row.dataset.more && fetchChildren(row)),
        { title: 'Show the other children' }));
    }
  }

  for (const heading of document.querySelectorAll('.sortable th')) {
    if (heading.textContent && !heading.querySelector('a')) {
      heading.replaceChildren(button('sort', heading.textContent, () => sortBy(heading.closest('table'), heading)));
    }
  }
  const sortOf = (url) => new URL(url).searchParams.get('sort') ?? 'self';
  const sorted = [...document.querySelectorAll('th a')].find((link) => sortOf(link.href) === sortOf(location.href));
  if (sorted) sorted.parentNode.ariaSort = sortOf(sorted.href) === 'name' ? 'ascending' : 'descending';
  document.querySelectorAll('.tree tbody tr').forEach(addToggle);
  for (const control of document.querySelectorAll('form select, form [type=checkbox]')) {
    control.addEventListener('change', () => control.form.requestSubmit());
  }
  document.querySelector('textarea')?.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
  });
})();
