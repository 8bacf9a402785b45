"""GitHub's APIs. No other package imports gql or ghapi, and their errors stop here."""
