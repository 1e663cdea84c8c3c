// `make lint-js` checks the app's scripts with this, and the report's once they are joined.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [js.configs.recommended, { languageOptions: { globals: globals.browser } }];
