# A doc tool that embeds are tested in. It brings Pandoc, which is another.
channels: [conda-forge, nodefaults]
dependencies:
  - quarto=1.9.38
  - pandoc=3.8.3
