package org.phaseless;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may import only from the rows below its own. */
    private static final List<List<String>> ROWS =
            List.of(
                    List.of("cli", "worker", "fiji"),
                    List.of("study"),
                    List.of("api"),
                    List.of("train", "batch", "cluster"),
                    List.of("method", "io", "completion"),
                    List.of("joint"),
                    List.of("instrument", "detector", "prior"),
                    List.of("network"),
                    List.of("math", "option"),
                    List.of("protocol"),
                    List.of("image"));

    private static final JavaClasses CLASSES =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages("org.phaseless");
    private static final String[] HOST = {
        "org.phaseless", "org.phaseless.fiji", "org.phaseless.protocol", "org.phaseless.image"
    };

    @Test
    void importsPointDown() {
        List<String> atOrAbove = new ArrayList<>();
        for (List<String> row : ROWS) {
            atOrAbove.addAll(row);
            for (String name : row) {
                String[] forbidden =
                        atOrAbove.stream()
                                .filter(other -> !other.equals(name))
                                .map(other -> "org.phaseless." + other)
                                .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage("org.phaseless." + name)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(forbidden)
                        .check(CLASSES);
            }
        }
        String[] listed =
                Stream.concat(
                                Stream.of("org.phaseless"),
                                atOrAbove.stream().map(name -> "org.phaseless." + name))
                        .toArray(String[]::new);
        classes().should().resideInAnyPackage(listed).check(CLASSES);
    }

    @Test
    void thePluginNeedsOnlyWhatFijiHas() {
        String[] allowed =
                Stream.concat(
                                Arrays.stream(HOST),
                                Stream.of(
                                        "java..",
                                        "javax..",
                                        "ij..",
                                        "net.imglib2..",
                                        "org.scijava..",
                                        "org.jspecify..",
                                        ""))
                        .toArray(String[]::new);
        classes()
                .that()
                .resideInAnyPackage(HOST)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(CLASSES);
    }

    @Test
    void onlyThePluginKnowsSciJava() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.phaseless.fiji")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.scijava..")
                .check(CLASSES);
    }
}
