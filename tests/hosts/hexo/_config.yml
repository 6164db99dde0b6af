# Copy resplay.js into source/, and give the theme's layout its script tag.
skip_render: resplay.js
highlight:
  language_attr: true # Without it, the block loses its language.

# Resplay needs nothing below this line.
theme: plain
