# A doc tool that embeds are tested in.
channels: [conda-forge, nodefaults]
dependencies:
  - mdbook=0.5.2
