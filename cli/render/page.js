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

  const sortables = [...document.querySelectorAll('.sortable')];

  // The order is kept with the entry of the browser's history, so Back and a reload find it again.
  function sortBy(table, heading, descends) {
    const isNumber = heading.classList.contains('number');
    descends ??= heading.ariaSort ? heading.ariaSort === 'ascending' : isNumber;
    history.replaceState({ ...history.state, [sortables.indexOf(table)]: [heading.cellIndex, descends] }, '');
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
    row.ariaBusy = true;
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
    row.ariaBusy = null;
    if (document.activeElement === row.querySelector('.rest')) row.querySelector('.toggle').focus();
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
        { title: 'Show the other children', ariaLabel: 'Show the other children' }));
    }
  }

  for (const heading of document.querySelectorAll('.sortable th')) {
    if (heading.textContent && !heading.querySelector('a')) {
      heading.replaceChildren(button('sort', heading.textContent, () => sortBy(heading.closest('table'), heading)));
    }
  }
  for (const [i, [column, descends]] of Object.entries(history.state ?? {})) {
    const heading = sortables[i]?.tHead?.rows[0].cells[column];
    if (heading) sortBy(sortables[i], heading, descends);
  }
  const sortOf = (url) => new URL(url).searchParams.get('sort') ?? 'self';
  const sorted = [...document.querySelectorAll('th a')].find((link) => sortOf(link.href) === sortOf(location.href));
  if (sorted && !history.state) sorted.parentNode.ariaSort = sortOf(sorted.href) === 'name' ? 'ascending' : 'descending';
  document.querySelectorAll('.tree tbody tr').forEach(addToggle);

  // What scrolls must be within the keyboard's reach.
  const overflow = new ResizeObserver((entries) => {
    for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  });
  document.querySelectorAll('.rows').forEach((rows) => overflow.observe(rows));

  for (const control of document.querySelectorAll('[data-sends]')) {
    control.addEventListener('change', () => control.form.requestSubmit());
  }
  for (const area of document.querySelectorAll('textarea')) {
    area.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
    });
  }

  // A flame graph's view stands after the #, and goes along to another run, metric or filter.
  const toolbar = document.querySelector('.toolbar');
  if (toolbar && document.body.classList.contains('filled')) {
    const withView = (url) => url.split('#')[0] + location.hash;
    toolbar.addEventListener('submit', () => toolbar.setAttribute('action', withView(toolbar.getAttribute('action'))));
    for (const link of [...toolbar.querySelectorAll('a')].filter((each) => each.pathname === location.pathname)) {
      for (const type of ['pointerdown', 'click']) link.addEventListener(type, () => (link.href = withView(link.href)));
    }
  }

  const closeMenus = (but) => document.querySelectorAll('.menu[open]').forEach((menu) => (menu.open = menu === but));
  document.addEventListener('click', (event) => closeMenus(event.target.closest('.menu')));
  for (const menu of document.querySelectorAll('.menu')) {
    menu.addEventListener('toggle', () => menu.open && menu.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' }));
    menu.addEventListener('keydown', (event) => {
      const stops = [...menu.querySelectorAll('summary, a')];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step && event.key !== 'Escape') return;
      event.preventDefault();
      menu.open = Boolean(step);
      stops[step ? (stops.indexOf(event.target) + step + stops.length) % stops.length : 0].focus();
    });
  }

  // Back shows a page as it was left, with the choice that led away from it.
  addEventListener('pageshow', (event) => {
    if (!event.persisted) return;
    toolbar?.reset();
    closeMenus();
  });
})();
