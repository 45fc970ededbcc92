site_name: cloom
site_dir: build/site
# The site also works from the disk, with no server.
use_directory_urls: false
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
plugins: [search]
markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences, {toc: {permalink: true}}]
validation: {absolute_links: warn, anchors: warn, omitted_files: warn, unrecognized_links: warn}
# The list of operators links to the page of each subject.
not_in_nav: /reference/*.md
nav:
  - index.md
  - install.md
  - tutorial.md
  - How to:
      - how-to/scan.md
      - how-to/count.md
      - how-to/faces.md
      - how-to/panorama.md
      - how-to/align-views.md
      - how-to/align-shifted.md
      - how-to/undistort.md
      - how-to/deblur.md
      - how-to/remove-pattern.md
      - how-to/track.md
      - how-to/classify.md
      - how-to/detect.md
      - how-to/annotate.md
      - how-to/loader.md
      - how-to/cpp-operators.md
  - Coming from:
      - coming-from/opencv.md
      - coming-from/pillow.md
      - coming-from/renderscript.md
  - Guide:
      - pipelines.md
      - command.md
      - files.md
      - video.md
      - vision.md
      - networks.md
      - transforms.md
      - operators.md
      - kernels.md
      - python.md
      - library.md
      - java.md
      - devices.md
      - sharing.md
  - Reference:
      - reference/operators.md
      - reference/command.md
      - reference/python.md
      - reference/cpp.md
      - reference/java.md
      - reference/layers.md
      - reference/cv2.md
      - reference/opencv-kernels.md
      - accuracy.md
      - limits.md
      - performance.md
      - platforms.md
      - compatibility.md
      - glossary.md
  - Contributing:
      - architecture.md
      - extending.md
      - testing.md
