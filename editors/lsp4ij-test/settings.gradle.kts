rootProject.name = "lsp4ij-test"
