"""The words of questions about impacts. `questions/words/common.yaml` explains the format of the YAML files."""
