"""Google's and Azure's clients, a LangChain RAG app and an Agents SDK agent, none of which is given an address."""

from agents import Agent, Runner, function_tool
from google import genai
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from openai import AzureOpenAI, OpenAI

gemini = genai.Client()
print(gemini.models.generate_content(model="g", contents="Q").text)
print(gemini.models.count_tokens(model="g", contents="Q").total_tokens)
print(gemini.models.embed_content(model="e", contents="Q").embeddings[0].values)
print([model.name for model in gemini.models.list()])

print([model.id for model in OpenAI().models.list()])
azure = AzureOpenAI(api_version="2024-10-21", azure_deployment="deployed")
print(azure.chat.completions.create(model="m", messages=[{"role": "user", "content": "Q"}]).choices[0].message.content)

# Without this setting, LangChain downloads a tokenizer.
embeddings = OpenAIEmbeddings(model="e", check_embedding_ctx_length=False)
store = InMemoryVectorStore.from_texts(["A sale ends on Friday", "Delivery is free"], embeddings)
passage = store.as_retriever(search_kwargs={"k": 1}).invoke("Is delivery free?")[0].page_content
print(ChatOpenAI(model="m", use_responses_api=False).invoke(passage).text)


@function_tool
def stock() -> int:
    """Counts the stock."""
    return 7


print(Runner.run_sync(Agent(name="clerk", model="m", tools=[stock]), "Q").final_output)
