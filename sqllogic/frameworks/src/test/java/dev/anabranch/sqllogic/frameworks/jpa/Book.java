package dev.anabranch.sqllogic.frameworks.jpa;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
class Book {
  @Id @GeneratedValue Long id;

  @Column(unique = true)
  String title;

  Book() {}

  Book(String title) {
    this.title = title;
  }
}
