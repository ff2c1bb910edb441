package dev.anabranch.examples.prices;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

/** An ordinary repository. It reads and writes the branch that its transaction is on. */
public interface Articles extends JpaRepository<Article, Long> {
  Optional<Article> findByName(String name);

  List<Article> findAllByOrderByName();
}
