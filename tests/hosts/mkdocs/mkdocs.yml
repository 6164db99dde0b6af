# Copy resplay.js into docs/.
site_name: Redis notes
extra_javascript:
  - resplay.js
markdown_extensions:
  - pymdownx.superfences:
      custom_fences:
        - name: redis
          class: language-redis
          format: !!python/name:pymdownx.superfences.fence_code_format

# Resplay needs nothing below this line. Instant navigation needs the site's address.
site_url: !ENV SITE_URL
theme:
  name: material
  font: false
  features:
    - navigation.instant
    - content.code.copy
