//! The real Kotlin compiler, with or without Koin's plugin.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::sources::{SourceFile, write_sources};
use crate::toolchain::{ClassPath, NEWEST_KOIN, SUITE_FOLDER, Toolchain, java, joined, succeed};

/// The plugin keeps state that outlives a compilation, so a JVM is retired after this many.
const COMPILATIONS_PER_JVM: usize = 60;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Plugin {
    Absent,
    /// Writes module bodies, and refuses no graph.
    Generating,
    /// As it comes, with its checks on.
    Checking,
}

#[derive(Clone, Hash)]
pub struct Compilation {
    pub sources: Vec<SourceFile>,
    pub class_path: ClassPath,
    pub plugin: Plugin,
    pub flags: Vec<String>,
}

pub struct Compiled {
    pub classes: PathBuf,
    pub succeeded: bool,
    pub messages: String,
}

impl Compilation {
    pub fn new(sources: Vec<SourceFile>, class_path: ClassPath, plugin: Plugin) -> Self {
        Self { sources, class_path, plugin, flags: Vec::new() }
    }

    /// Some of the suite's own Kotlin, in which a warning is an error.
    pub fn of_driver(files: &[&str], class_path: ClassPath) -> Result<Self> {
        let read = |file: &&str| {
            Ok(SourceFile::new(*file, fs::read_to_string(Path::new(SUITE_FOLDER).join("driver").join(file))?))
        };
        let sources = files.iter().map(read).collect::<Result<_>>()?;
        Ok(Self { flags: vec!["-Werror".into()], ..Self::new(sources, class_path, Plugin::Absent) })
    }
}

impl Compiled {
    /// The folder of classes, or the compiler's messages as an error.
    pub fn into_classes(self) -> Result<PathBuf> {
        ensure!(self.succeeded, "the Kotlin compiler refused {}:\n{}", self.classes.display(), self.messages);
        Ok(self.classes)
    }
}

impl Toolchain {
    pub fn compile(&self, compilation: Compilation) -> Result<PathBuf> {
        self.compile_all(&[compilation])?.remove(0).into_classes()
    }

    /// Compiles each apart, in a shared JVM. What was compiled before is not compiled again.
    pub fn compile_all(&self, compilations: &[Compilation]) -> Result<Vec<Compiled>> {
        let folders: Vec<_> = compilations.iter().map(|one| self.prepare(one)).collect::<Result<_>>()?;
        let new: Vec<_> = folders.iter().filter(|folder| !folder.join("succeeded").exists()).collect();
        for chunk in new.chunks(COMPILATIONS_PER_JVM) {
            succeed(java(&self.batch_compiler()?, "koinlint.driver.CompileKt")?.args(chunk))?;
        }
        folders.iter().map(|folder| read_result(folder)).collect()
    }

    fn prepare(&self, compilation: &Compilation) -> Result<PathBuf> {
        let folder = self.folder_for("compiled", compilation)?;
        if !folder.join("succeeded").exists() {
            write_sources(&compilation.sources, &folder.join("sources"))?;
            fs::write(folder.join("arguments"), self.arguments(compilation, &folder)?.join("\n"))?;
        }
        Ok(folder)
    }

    /// The compiler's command line for `sources` in a folder, with `classes` beside it as the output.
    pub fn arguments(&self, compilation: &Compilation, folder: &Path) -> Result<Vec<String>> {
        let inside = |name: &str| folder.join(name).display().to_string();
        let class_path = joined(&compilation.class_path)?.display().to_string();
        let mut arguments = vec![inside("sources"), "-d".into(), inside("classes"), "-cp".into(), class_path];
        arguments.extend(["-no-stdlib", "-no-reflect", "-jvm-target", "17"].map(String::from));
        if compilation.plugin != Plugin::Absent {
            arguments.extend(self.jars("plugin", NEWEST_KOIN)?.iter().map(|jar| format!("-Xplugin={}", jar.display())));
        }
        if compilation.plugin == Plugin::Generating {
            arguments.extend(["-P", "plugin:io.insert-koin.compiler.plugin:compileSafety=false"].map(String::from));
        }
        arguments.extend(compilation.flags.iter().cloned());
        Ok(arguments)
    }

    /// The compiler and `Compile.kt`, which the compiler's own command line builds.
    fn batch_compiler(&self) -> Result<ClassPath> {
        let mut class_path = self.jars("compiler", NEWEST_KOIN)?;
        let compilation = Compilation::of_driver(&["Compile.kt"], class_path.clone())?;
        let folder = self.prepare(&compilation)?;
        if !folder.join("succeeded").exists() {
            let mut compiler = java(&class_path, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler")?;
            succeed(compiler.args(self.arguments(&compilation, &folder)?))?;
            fs::write(folder.join("succeeded"), "true")?;
        }
        class_path.push(folder.join("classes"));
        Ok(class_path)
    }
}

fn read_result(folder: &Path) -> Result<Compiled> {
    Ok(Compiled {
        classes: folder.join("classes"),
        succeeded: fs::read_to_string(folder.join("succeeded"))? == "true",
        messages: fs::read_to_string(folder.join("messages"))?,
    })
}
