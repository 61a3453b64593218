// Patterns start at the project's root, from where `make lint-js` runs.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error', 'no-shadow': 'error' } },
  {
    files: ['cli/**/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
    // Names come from profiles, and must never be read as markup.
    rules: { 'no-restricted-properties': ['error', { property: 'innerHTML' }, { property: 'outerHTML' }, { property: 'insertAdjacentHTML' }] },
  },
  { files: ['tests/**/*.js'], languageOptions: { globals: { ...globals.node, document: 'readonly' } } },
];
