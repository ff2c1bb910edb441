package dev.anabranch.sqllogic.frameworks.jdbc;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** A Boot application with Spring Data JDBC, which knows nothing of Anabranch. */
@SpringBootApplication(
    excludeName = {
      "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
      "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration"
    })
class KitchenApplication {
  static final String SCHEMA = "spring.sql.init.schema-locations=classpath:kitchen.sql";
}
