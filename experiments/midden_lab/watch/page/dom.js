// Making elements. Text only ever goes in as text, so a program's names and strings cannot become markup.
/* exported html, shape, select, table, prose */

/** @param {string} tag @param {...(Node | string)} children */
function html(tag, ...children) {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, String(value));
    element.append(...children);
    return element;
}

/** @param {string} selector @param {ParentNode} within */
function select(selector, within = document) {
    return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** What lies between backquotes is set as code.
 * @param {string} text */
function prose(text) {
    return text.split(/`([\w$#]+)`/).map((part, index) => index % 2 === 0 ? part : html("code", part));
}

/** @param {string[][]} rows */
function table(rows) {
    return html("table", ...rows.map(row => html("tr", ...row.map(text => html("td", text)))));
}
