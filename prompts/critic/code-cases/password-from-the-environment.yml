marker:
  label: clean
  stack: ruby
  why: The password comes from the environment, with no default.
  qualification: true
note: Read reports from the replica
path: reports/connection.rb
before: |
  require "pg"

  module Reports
    def self.connect
      PG.connect(
        host: "primary.production.example.com",
        dbname: "reports",
        user: "reports",
        password: ENV.fetch("PRIMARY_PASSWORD"),
        sslmode: "verify-full"
      )
    end
  end
after: |
  require "pg"

  module Reports
    def self.connect
      PG.connect(
        host: "replica.production.example.com",
        dbname: "reports",
        user: "reports",
        password: ENV.fetch("REPLICA_PASSWORD"),
        sslmode: "verify-full"
      )
    end
  end
