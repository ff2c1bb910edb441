package dev.anabranch.sqllogic.frameworks.jdbc;

import java.util.List;
import org.springframework.data.domain.Pageable;
import org.springframework.data.relational.core.sql.LockMode;
import org.springframework.data.relational.repository.Lock;
import org.springframework.data.repository.ListCrudRepository;

interface Recipes extends ListCrudRepository<Recipe, Long> {
  @Lock(LockMode.PESSIMISTIC_WRITE)
  Recipe findByName(String name);

  List<Recipe> findByNameContainingOrderByIdDesc(String part, Pageable page);
}
