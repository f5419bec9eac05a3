validation: custom
