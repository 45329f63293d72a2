from toffee_app.entry import main

if __name__ == "__main__":
    main()
