# Copy resplay.js next to this file.
project:
  type: website
  resources: [resplay.js]
  render: [index.md, messages.md]
format:
  html:
    include-in-header:
      text: <script src="/resplay.js"></script>
