# The environment of the jobs under `snakemake --sdm conda`, at the versions of requirements.txt.
name: fewfit
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - annotated-types==0.8.0
      - charset-normalizer==3.5.3
      - filelock==4.7.0
      - flask==3.1.3
      - huggingface-hub==2.8.0
      - jinja2==3.1.6
      - liac-arff==2.5.0
      - markupsafe==3.0.4
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - pandas==3.1.2
      - platformdirs==4.16.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - python-calamine==0.11.0
      - pyyaml==6.0.5
      - requests==2.34.2
      - rispy==0.10.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - threadpoolctl==3.8.0
      - tokenizers==1.0.1
      - tqdm==4.70.2
      - unlzw3==0.2.3
      - urllib3==2.8.1
      - waitress==3.0.2
      - xlsxwriter==3.3.8
