package dev.anabranch.examples.prices;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.stereotype.Service;

/** The tills read main. New prices are proposed and previewed in a draft. */
@Service
public class PriceList {
  private final Articles articles;
  private final Drafts drafts;

  public PriceList(Articles articles, Drafts drafts) {
    this.articles = articles;
    this.drafts = drafts;
  }

  public void add(String name, BigDecimal cost, BigDecimal price) {
    articles.save(new Article(name, cost, price));
  }

  public List<String> prices() {
    return articles.findAllByOrderByName().stream().map(Article::label).toList();
  }

  /** Sets a price in a draft, which is begun if it is new. */
  public void propose(String draft, String name, BigDecimal price) {
    drafts.beginIfNew(draft);
    drafts.on(
        draft,
        () -> {
          Article article =
              articles
                  .findByName(name)
                  .orElseThrow(
                      () -> new IllegalArgumentException("The draft has no article " + name + "."));
          article.setPrice(price);
          return article;
        });
  }

  /** The same code as the tills run, on the draft. */
  public List<String> preview(String draft) {
    return drafts.on(draft, this::prices);
  }
}
