//! Rust submissions that use crates, or come as a Cargo package.
//!
//! Cargo never sees a submission. It builds the crates that the configuration allows, once, and `rustc` is given those.

use std::path::{Path, PathBuf};

use judge_model::{Error, Located};
use judge_problem::Project;

use super::BuildPlan;
use super::cargo::Cargo;
use super::compiler::Compiled;
use super::prebuilt::Extras;
use crate::Compiler;
use crate::cache::{regular_files, unusable, write_public};

impl Compiler {
    /// Offers the allowed crates, if the source names any of them.
    pub(super) fn add_crates(&self, plan: &BuildPlan, extras: &mut Extras) -> Result<(), Error> {
        let Some(crates) = plan.source.language.settings.crates.as_ref().filter(|crates| !crates.is_empty()) else {
            return Ok(());
        };
        let sources = plan.source.files.iter().filter(|(path, _)| path.ends_with(".rs")).map(|(_, file)| file.bytes());
        let text = String::from_utf8_lossy(&sources.collect::<Result<Vec<_>, _>>()?.concat()).into_owned();
        // A library's name may be the start of its package's, as `ac_library` is of `ac-library-rs`.
        if !crates.keys().any(|name| text.contains(name.trim_end_matches("-rs").replace('-', "_").as_str())) {
            return Ok(());
        }
        let dependencies = toml::to_string(&toml::Table::from_iter([(
            "dependencies".into(),
            toml::Table::from_iter(crates.clone()).into(),
        )]));
        let manifest = format!(
            "[package]\nname = \"allowed\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n{}",
            dependencies.unwrap_or_default()
        );
        let key = plan.tools.key().with(self.build_id).with(&manifest).with_value(&self.boxes.tier()?);
        let entry = self.cache.entry("crates", &key.name(), |folder| self.build_crates(plan, &manifest, folder))?;
        extras.flags.push(format!("-Ldependency={}", entry.folder.display()));
        extras.flags.extend(
            entry.facts.iter().map(|(name, file)| format!("--extern={name}={}", entry.folder.join(file).display())),
        );
        extras.readable.push(entry.folder);
        Ok(())
    }

    /// Fills a folder with the libraries, and gives the name and the file of each that was asked for.
    fn build_crates(&self, plan: &BuildPlan, manifest: &str, folder: &Path) -> Result<Vec<(String, String)>, Error> {
        self.context.status("fetching and compiling the allowed crates, once".into());
        let failure = |said: String| {
            Error::machine(format!(
                "the `crates` of [languages.rust] cannot be built. Check their names and versions, and the network:\n{said}"
            ))
        };
        let workspace = self.cache.temporary()?;
        let cargo = Cargo::new(self, &plan.source.language, &plan.tools)?;
        let path = workspace.path().join("Cargo.toml");
        write_public(&path, manifest.as_bytes()).and_then(|()| write_public(&path.with_file_name("lib.rs"), b""))?;
        let metadata = cargo.metadata(&path)?.map_err(failure)?;
        let wanted = metadata.direct_dependencies();
        // Naming a dependency puts its library at the top of the target folder, under a name without a hash.
        let arguments: Vec<String> = wanted.iter().map(|(_, id, _)| format!("--package={id}")).collect();
        if let Compiled::Failed(error) = cargo.build(&path, &metadata, &arguments, workspace.path())? {
            return Err(failure(error.message));
        }
        let built = workspace.path().join("target/release");
        let is_library = |file: &PathBuf| {
            file.extension().is_some_and(|ending| ending == "rlib" || ending == "so") && !file.starts_with("build")
        };
        for file in regular_files(&built).map_err(unusable)?.into_iter().filter(is_library) {
            let bytes = std::fs::read(built.join(&file)).at("read", &file).map_err(unusable)?;
            write_public(&folder.join(judge_files::file_name(&file)), &bytes)?;
        }
        let file = |(name, _, library): (String, String, String)| {
            Some((
                name,
                ["rlib", "so"]
                    .map(|ending| format!("lib{library}.{ending}"))
                    .into_iter()
                    .find(|file| folder.join(file).exists())?,
            ))
        };
        Ok(wanted.into_iter().filter_map(file).collect())
    }

    /// For a Cargo package, puts its edition among the flags, and compiles its library if it has one beside its program.
    pub(super) fn cargo_package(
        &self,
        plan: &BuildPlan,
        flags: &mut Vec<String>,
        readable: &[PathBuf],
        workspace: &Path,
    ) -> Result<Compiled, Error> {
        let BuildPlan { source, tools, .. } = plan;
        let Some(manifest) = source.files.get("Cargo.toml").filter(|_| source.project == Some(Project::Cargo)) else {
            return Ok(Compiled::Done);
        };
        let manifest: toml::Table = match String::from_utf8_lossy(&manifest.bytes()?).parse() {
            Ok(manifest) => manifest,
            Err(error) => {
                return Ok(Compiled::Failed(judge_model::CompileError::certain(format!("Cargo.toml: {error}"))));
            }
        };
        let setting = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        if let Some(edition) = setting("package", "edition") {
            flags.retain(|flag| !flag.starts_with("--edition="));
            flags.push(format!("--edition={edition}"));
        }
        let library = setting("lib", "path").unwrap_or("src/lib.rs");
        let name = setting("lib", "name").or(setting("package", "name")).map(|name| name.replace('-', "_"));
        let Some(name) = name.filter(|_| source.files.contains_key(library) && library != source.main()) else {
            return Ok(Compiled::Done);
        };
        let own = [
            format!("--crate-name={name}"),
            "--crate-type=rlib".into(),
            "-o".into(),
            "libown.rlib".into(),
            format!("./{library}"),
        ];
        let command =
            tools.placeholders().command(&["{compiler}".into()]).into_iter().chain(flags.clone()).chain(own).collect();
        flags.push(format!("--extern={name}=libown.rlib"));
        self.compile(command, &source.language, tools, readable.into(), workspace, &[])
    }
}

/// What to add to a compiler's message that a crate is missing.
pub(super) fn advice(message: &str, language: &crate::Language) -> Option<String> {
    let pattern = r"(?:unlinked crate|can't find crate for|missing crate|undeclared crate or module) `(\w+)`";
    let name = crate::languages::first_match(Some(pattern), message)?;
    let allowed: Vec<&str> = language.settings.crates.iter().flatten().map(|(name, _)| name.as_str()).collect();
    let allowed = if allowed.is_empty() { "none".into() } else { allowed.join(", ") };
    Some(format!(
        "\n\nThe crates that may be used here: {allowed}. To allow `{name}`, add it to `crates` under [languages.rust] in judge.toml."
    ))
}
