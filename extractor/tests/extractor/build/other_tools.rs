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
