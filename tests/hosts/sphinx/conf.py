# Copy resplay.js into _static/.
html_static_path = ["_static"]
html_js_files = ["resplay.js"]
# Pygments has no lexer for redis, and would say so for each block.
suppress_warnings = ["misc.highlighting_failure"]

# Resplay needs nothing below this line.
project = "Redis notes"
extensions = ["myst_parser"]
exclude_patterns = ["node_modules"]
