package dev.anabranch.sqllogic.frameworks.jpa;

import org.springframework.data.jpa.repository.JpaRepository;

interface Books extends JpaRepository<Book, Long> {
  long countByTitleStartingWithIgnoreCase(String prefix);
}
