-- Raised when documents come or go, or their rights or features change. Annotating leaves it alone, so the
-- costliest caches of a large library outlive a tag.
ALTER TABLE library ADD COLUMN roll INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER roll_document AFTER UPDATE OF active, lead, audience ON documents
WHEN (old.active, old.lead, old.audience) IS NOT (new.active, new.lead, new.audience)
BEGIN UPDATE library SET roll = roll + 1; END;
CREATE TRIGGER roll_access_added AFTER INSERT ON access BEGIN UPDATE library SET roll = roll + 1; END;
CREATE TRIGGER roll_access_removed AFTER DELETE ON access BEGIN UPDATE library SET roll = roll + 1; END;
CREATE TRIGGER roll_feature_added AFTER INSERT ON features BEGIN UPDATE library SET roll = roll + 1; END;
CREATE TRIGGER roll_feature_removed AFTER DELETE ON features BEGIN UPDATE library SET roll = roll + 1; END;
