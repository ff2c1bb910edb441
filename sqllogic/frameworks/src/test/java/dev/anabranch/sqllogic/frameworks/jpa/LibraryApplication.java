package dev.anabranch.sqllogic.frameworks.jpa;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** A Boot application with JPA, which knows nothing of Anabranch. */
@SpringBootApplication(
    excludeName =
        "org.springframework.boot.data.jdbc.autoconfigure.DataJdbcRepositoriesAutoConfiguration")
class LibraryApplication {}
