# For .gitlab-ci.yml. Set PLUMBLINE_WHEEL to the path or the URL of your copy of the wheel.
plumbline:
  image: python:3.12
  variables:
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
  cache:
    key: plumbline-13.4.92
    paths: [.cache/plumbline/toolchains]
    when: always
  script:
    - pip install "$PLUMBLINE_WHEEL"
    - make kernels
    - >-
      plumbline check build/kernels --toolchain 13.4.92 --install
      --report junit=plumbline.xml --report html=plumbline.html
  artifacts:
    when: always
    expose_as: Plumbline
    paths: [plumbline.html]
    reports:
      junit: plumbline.xml
