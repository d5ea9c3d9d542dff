//! Maven and Amper.

use extractor::build::Version;

use super::read;

pub const MAVEN: &str = r#"--- pom.xml
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <groupId>shop</groupId><artifactId>parent</artifactId><packaging>pom</packaging>
  <properties><koin.version>4.0.4</koin.version></properties>
  <dependencies><dependency>
    <groupId>io.insert-koin</groupId><artifactId>koin-core-jvm</artifactId><version>${koin.version}</version>
  </dependency></dependencies>
</project>
--- server/pom.xml
<project>
  <parent><groupId>shop</groupId><artifactId>parent</artifactId></parent><artifactId>server</artifactId>
  <dependencies><dependency><groupId>${project.groupId}</groupId><artifactId>shop-core</artifactId></dependency></dependencies>
  <build><plugins><plugin><configuration><mainClass>MainKt</mainClass></configuration></plugin></plugins></build>
</project>
--- core/pom.xml
<project>
  <parent><groupId>shop</groupId><artifactId>parent</artifactId></parent><artifactId>shop-core</artifactId>
  <build><sourceDirectory>${project.basedir}/code</sourceDirectory></build>
</project>
--- server/src/main/kotlin/A.kt
--- core/code/A.kt
"#;

#[test]
fn maven_modules_inherit_from_their_parent() {
    let repository = read(MAVEN);
    assert_eq!(repository.sets(":server", ""), ":server/main :core/main");
    assert!(repository.compilation(":server", "").is_runnable);
    assert_eq!(repository.project(":core").koin.version, Some(Version(4, 0, 4)));
}

pub const AMPER: &str = "--- phone/module.yaml
product: ios/app
dependencies:
  - ../shared
--- shared/module.yaml
product:
  type: lib
  platforms: [jvm, iosArm64, iosX64]
--- phone/src/A.kt
--- shared/src/A.kt
--- shared/src@ios/A.kt
--- shared/src@jvm/A.kt
--- shared/test/A.kt
";

#[test]
fn amper_modules_have_a_folder_for_each_platform() {
    let repository = read(AMPER);
    assert_eq!(repository.sets(":phone", ""), ":phone/commonMain :shared/iosMain :shared/commonMain");
    assert_eq!(repository.variants(":shared"), ["jvm", "ios"]);
    assert_eq!(repository.set_of("shared/test/A.kt"), None);
}

#[test]
fn amper_files_are_read_as_yaml() {
    for phone in [
        "{ product: { type: \"ios/app\" }, dependencies: [../shared] }",
        "product: ios/app # not jvm/app\n\"dependencies\":\n- ../shared:\n    exported: true",
        "product: ios/app\napply: [../templates/all.module-template.yaml]",
    ] {
        let template = "--- templates/all.module-template.yaml\ndependencies@ios:\n  - ../shared: exported\n";
        let repository = read(&(AMPER.replace("product: ios/app\ndependencies:\n  - ../shared", phone) + template));
        assert_eq!(repository.sets(":phone", ""), ":phone/commonMain :shared/iosMain :shared/commonMain", "{phone}");
    }
    for broken in ["product: [ios/app", "a: &a [1]\nproduct: *a", &"- ".repeat(100_000)] {
        let flaws = super::read_files(&[("phone/module.yaml", broken), ("phone/src/A.kt", "")]).flaws;
        assert!(flaws[0].starts_with("phone/module.yaml is not valid YAML"), "{flaws:?}");
    }
}
